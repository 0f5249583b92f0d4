using System;
class B { public static int N; public int x; public B() { N++; } }
class D : B { public int id = N; }
class Tone { static int next; public static readonly System.Collections.Generic.List<Tone> All = new(); public static readonly Tone Low = new("low"), High = new("high"); public int Id = next++; public string Name; Tone(string name) { Name = name; All.Add(this); } }
static class M { static string name = "a"; static void Clear() { name = null; }
 static void Main() { Console.WriteLine(new D().id);
 var a = new[] {1, 2, 3}; foreach (var x in a) { a = new[] {9, 9, 9}; Console.WriteLine(x); }
 var b = new int[2]; int i = 0, y; (b[i], y) = (++i, 0); Console.WriteLine(b[0] + " " + y);
 if (name != null) { Clear(); var x = name; Console.WriteLine(x == null); }
 Console.WriteLine(Tone.All.Count + " " + Tone.High.Id + Tone.Low.Name); } }
