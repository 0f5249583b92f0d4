using System; using System.Collections.Generic; using System.Linq;
class P { public int N; public List<int> Xs = new(); public override string ToString() => $"{N}:{Xs.Count}"; }
struct S { public int A; public int[] Arr; public void Bump() => A++; }
class Holder { public P Item { get; set; } = new(); public S Val; public P Get() => Item; public static P Shared = new(); }
class Q { public int V; } class R { public int V; } class T1 { public int V; } class U { public int V; } class W { public int V; } class Z { public int V; } class Y {public int V;} class K {public int V;}
static class M {
  static T Id<T>(T x) => x;
  static IEnumerable<R> Rs(List<R> rs) { foreach (var r in rs) yield return r; }
  static (U, U) Two(U u) => (u, u);
  static void Main() {
    var h = new Holder(); h.Get().N++; Console.WriteLine(h.Item);
    var q = new Q(); Id(q).V = 4; Console.WriteLine(q.V);
    var rs = new List<R> { new R(), new R() }; foreach (var r in Rs(rs)) r.V = 7; Console.WriteLine(rs[1].V);
    var ts = new List<T1> { new T1(), new T1 { V = 2 } }; ts.Where(t => t.V == 2).First().V = 9; Console.WriteLine(ts[1].V);
    var (a, b) = Two(new U()); a.V = 3; Console.WriteLine(b.V);
    var ws = Enumerable.Repeat(new W(), 3).ToList(); ws[0].V = 5; Console.WriteLine(ws[2].V);
    var zs = new Z[3]; Array.Fill(zs, new Z()); zs[0].V = 6; Console.WriteLine(zs[1].V);
    var s = new S { Arr = new int[2] }; var s2 = s; s2.Arr[0] = 8; s2.Bump(); Console.WriteLine($"{s.Arr[0]} {s.A} {s2.A}");
    var ys = new List<Y> { new Y() }; ys.ForEach(y => y.V = 11); Console.WriteLine(ys[0].V);
    var d = new Dictionary<string, K> { ["a"] = new K() }; foreach (var kv in d) kv.Value.V = 12; Console.WriteLine(d["a"].V);
    var row = new int[2]; var grid = new[] { row, row }; grid[0][1] = 1; Console.WriteLine(grid[1][1]);
    var l1 = new List<int>(); var l2 = true ? l1 : new List<int>(); l2.Add(1); Console.WriteLine(l1.Count);
    var l3 = new List<int>(); IEnumerable<int> view = l3; l3.Add(2); Console.WriteLine(view.Count());
    var l4 = new List<int>(); var ro = l4.AsReadOnly(); l4.Add(2); Console.WriteLine(ro.Count);
    var d2 = new Dictionary<int,int>(); var keys = d2.Keys; d2[1] = 1; Console.WriteLine(keys.Count);
    var sb = new System.Text.StringBuilder(); var sb2 = sb.Append("x"); sb2.Append("y"); Console.WriteLine(sb);
    var rnd = new Random(1); var rnd2 = rnd; rnd2.Next(); Console.WriteLine(rnd.Next(100));
  }
}
