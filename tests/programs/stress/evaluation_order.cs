using System; using System.Collections.Generic; using System.Linq;
class C { public int F; public static int Count; public static int Next() => ++Count; public int Inc() => ++F; public int this[int i] { get { Console.WriteLine("get" + i); return F; } set { Console.WriteLine("set" + i); F = value; } } }
static class M {
  static int Log(int x) { Console.WriteLine("log" + x); return x; }
  static int Add(int a, int b) => a + b;
  static void Main() {
    int x = 1; x += x++ + ++x; Console.WriteLine(x);
    var c = new C(); c.F += c.Inc(); Console.WriteLine(c.F);
    int[] a = { 0, 1, 2, 3 }; int i = 0; a[i] = i = 2; Console.WriteLine(string.Join(",", a));
    a[Log(1)] = Log(2); a[Log(0)] += Log(3); c[Log(4)] += Log(5);
    Console.WriteLine(C.Count + C.Next() + C.Count);
    Console.WriteLine(Add(b: Log(6), a: Log(7)));
    var d = new Dictionary<int,int>(); d[Log(8)] = Log(9); d[d.Count] = d.Count; Console.WriteLine(string.Join(",", d));
    var l = new List<int> { 1 }; l.Add(l.Count); l[l.Count - 1] += l[0]; l.Insert(l.Count - 1, l[^1]); Console.WriteLine(string.Join(",", l));
    var st = new Stack<int>(new[] { 1, 2, 3, 4 }); st.Push(st.Pop() - st.Pop()); Console.WriteLine(st.Peek() + " " + st.Pop() + " " + st.Count);
    string s = "a"; s = s + (s = "b") + s; Console.WriteLine(s);
    bool f = Log(0) > 0 & Log(10) > 0; Console.WriteLine(f);
    int j = 0; while (j++ < 2) Console.WriteLine(j); do { if (j == 3) continue; Console.WriteLine("d" + j); } while (++j < 5);
    Console.WriteLine(Math.Max(Log(11), Log(12)) + "x".PadLeft(Log(2), (char)Log(65)));
    for (int k = 10; k > 0; k -= 3) Console.Write(k + " "); for (int k = -2; k <= 2; k += 2) Console.Write(k + " "); Console.WriteLine();
    int n = 3; for (int k = 0; k < n; k++) { if (k == 0) n = 5; Console.Write(k); } Console.WriteLine();
    var acts = new List<Func<int>>(); for (int k = 0; k < 3; k++) acts.Add(() => k); foreach (var k in new[] { 7, 8 }) acts.Add(() => k);
    Console.WriteLine(string.Join(",", acts.Select(g => g())));
    byte bt = 250; bt += 10; char ch = 'a'; ch++; ch += (char)1; long big = int.MaxValue; big++; Console.WriteLine($"{bt} {ch} {big} {-7 / 2} {-7 % 3} {1 / 2.0} {(int)-2.7}");
  }
}
