using System; using System.Collections.Generic; using System.Linq;
class Res : IDisposable { string n; public Res(string n) { this.n = n; Console.WriteLine("open " + n); } public void Dispose() => Console.WriteLine("close " + n); }
class Oops : Exception { public int Code { get; } public Oops(int c) : base("oops " + c) { Code = c; } public override string Message => "custom " + base.Message; }
class Node { public Node Next; public int V; }
static class M {
  static int F(int n) { try { if (n == 0) return 1; if (n == 1) throw new Oops(n); } catch (Oops o) when (o.Code > 5) { return 2; } finally { Console.WriteLine("fin" + n); } return 3; }
  static int G() { int x = 1; try { return x; } finally { x = 2; } }
  static string H(string s) { int v; try { v = int.Parse(s); } catch (FormatException) { v = -1; } catch (OverflowException) { v = -2; } return v.ToString(); }
  static void Main() {
    for (int i = 0; i < 3; i++) { try { using var r = new Res("r" + i); if (i == 2) break; Console.WriteLine(F(i)); continue; } catch (Exception e) { Console.WriteLine(e.Message + " " + e.GetType().Name); } finally { Console.WriteLine("next"); } }
    Console.WriteLine(G() + H("x") + H("99999999999") + H("4"));
    try { var xs = new[] { 1, 0 }.Select(x => 10 / x).ToList(); } catch (DivideByZeroException e) { Console.WriteLine(e.Message); }
    try { Node n = new Node(); Console.WriteLine(n.Next.V); } catch (NullReferenceException) { Console.WriteLine("nre"); }
    try { int[] a = new int[1]; int k = -1; a[k] = 1; } catch (IndexOutOfRangeException e) { Console.WriteLine(e.Message); }
    try { var l = new List<int>(); l[0] = 1; } catch (ArgumentOutOfRangeException) { Console.WriteLine("range"); }
    try { var d = new Dictionary<string,int>(); d["k"]++; } catch (KeyNotFoundException e) { Console.WriteLine(e.Message); }
    try { object o = "s"; int z = (int)o; } catch (InvalidCastException) { Console.WriteLine("cast"); }
    try { int? q = null; Console.WriteLine(q.Value); } catch (InvalidOperationException e) { Console.WriteLine(e.Message); }
    try { decimal m = 0; Console.WriteLine(1m / m); } catch (DivideByZeroException) { Console.WriteLine("dec"); }
    try { Console.WriteLine("abc".Substring(5)); } catch (ArgumentException) { Console.WriteLine("sub"); }
    try { try { throw new Oops(7); } catch (Oops) { throw new InvalidOperationException("w", new Oops(8)); } } catch (Exception e) { Console.WriteLine(e.InnerException?.Message); }
  }
}
