using System; using System.Collections.Generic; using System.Linq;
interface IShape { double Area { get; } string Name => "shape"; }
record struct Pt(int X, int Y); record Person(string Name, int Age) { public string Upper => Name.ToUpper(); } record Student(string Name, int Age, string School) : Person(Name, Age);
class Sq : IShape { public double Side; public double Area => Side * Side; } struct Ci : IShape { public double Area => 3; public string Name => "ci"; }
class Tree<T> where T : IComparable<T> { class N { public T V; public N L, R; } N root; public void Add(T v) { root = Add(root, v); } N Add(N n, T v) { if (n == null) return new N { V = v }; if (v.CompareTo(n.V) < 0) n.L = Add(n.L, v); else n.R = Add(n.R, v); return n; }
  public IEnumerable<T> Walk() => Walk(root); IEnumerable<T> Walk(N n) { if (n is null) yield break; foreach (var x in Walk(n.L)) yield return x; yield return n.V; foreach (var x in Walk(n.R)) yield return x; } }
enum Color { Red = 1, Green, Blue = 7 }
static class Ext { public static T Tap<T>(this T x, Action<T> f) { f(x); return x; } public static IEnumerable<(T, T)> Pairs<T>(this IEnumerable<T> s) { T prev = default; bool has = false; foreach (var x in s) { if (has) yield return (prev, x); prev = x; has = true; } } }
static class M {
  static readonly Dictionary<int, long> memo = new();
  static long Fib(int n) => n < 2 ? n : memo.TryGetValue(n, out var v) ? v : memo[n] = Fib(n - 1) + Fib(n - 2);
  static string D(object o) => o switch { null => "null", int i when i > 3 => "big", int => "int", string { Length: 0 } => "empty", string s => s, Pt(var x, _) => "pt" + x, int[] and [1, .., var z] => "arr" + z, IShape sh => sh.Name, _ => o.ToString() };
  static void Main() {
    Console.WriteLine(Fib(50));
    foreach (var o in new object[] { null, 5, 1, "", "s", new Pt(1, 2), new[] { 1, 2, 3 }, new Sq(), 2.5, Color.Blue }) Console.WriteLine(D(o));
    Person p = new Student("a", 1, "s"), q = new Person("a", 1); Console.WriteLine($"{p} {q} {p == q} {q == new Person("a", 1)} {p with { Age = 2 }}");
    var t = new Tree<string>(); foreach (var w in "d b a e".Split(' ')) t.Add(w); Console.WriteLine(string.Join("", t.Walk()));
    Console.WriteLine(string.Join(" ", new[] { 1, 2, 3 }.Pairs())); 5.Tap(Console.WriteLine);
    foreach (Color c in Enum.GetValues<Color>()) Console.Write($"{c}={(int)c} "); Console.WriteLine(Enum.Parse<Color>("Green") + 5); Console.WriteLine(Enum.TryParse("x", out Color cc));
    var shapes = new List<IShape> { new Sq { Side = 2 }, new Ci() }; Console.WriteLine(shapes.Sum(s => s.Area) + shapes.OfType<Sq>().Count() + shapes[0].Name);
    var anon = new { A = 1, B = "x" }; Console.WriteLine(anon); int[,] g = { { 1, 2 }, { 3, 4 } }; g[1, 0] += g[0, 1]; Console.WriteLine(g[1, 0]);
    string name = null; name ??= "n"; Console.WriteLine(name?.Length ?? -1); int? u = null; Console.WriteLine((u + 1) ?? 9);
    var query = from w in new[] { "aa", "b", "cc" } group w by w.Length into grp orderby grp.Key descending select $"{grp.Key}:{grp.Count()}"; Console.WriteLine(string.Join(";", query));
    Func<int, Func<int, int>> add = x => y => x + y; Console.WriteLine(add(1)(2)); Func<int, int> fact = null; fact = n => n < 2 ? 1 : n * fact(n - 1); Console.WriteLine(fact(5));
    switch (name) { case "a": case "b": Console.WriteLine(1); break; case "n" when u == null: if (name.Length == 1) break; Console.WriteLine(2); break; default: Console.WriteLine(3); break; }
  }
}
