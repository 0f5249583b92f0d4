using System; using System.Collections.Generic; using System.Linq;
class A { public int V; } class B { public int V; } class C { public int V; } class D { public int V; } class E { public int V; } class F { public int V; } class G { public int V; } class H { public int V; } class I { public int V; } class J { public int V; } class K { public int V; } class L { public int V; } class N { public int V; } class O { public int V; }
class Wrap { public C Inner; public Wrap(C c) { Inner = c; } public void Bump() => Inner.V++; }
class Reg { public static D Last; public static D Make() { Last = new D(); return Last; } }
class Bag { List<int> xs = new(); public List<int> All() { return xs; } public int Count => xs.Count; int[] buf = new int[1]; public Span<int> Buf() => buf; public int First => buf[0]; }
interface ICounter { void Inc(); int Get(); } class Cn : ICounter { int n; public void Inc() => n++; public int Get() => n; }
record Rec(List<int> Items);
static class M {
  static void Both(A x, A y) { x.V = 1; Console.WriteLine(y.V); }
  static bool Find(List<E> es, out E e) { e = es[0]; return true; }
  static void Gen<T>(T c) where T : ICounter { c.Inc(); }
  static void Main() {
    var a = new A(); Both(a, a);
    var bs = new List<B> { new B() }; var sorted = bs.OrderBy(x => x.V).ToList(); sorted[0].V = 2; Console.WriteLine(bs[0].V);
    var c = new C(); var w = new Wrap(c); w.Bump(); Console.WriteLine(c.V);
    var d = Reg.Make(); d.V = 4; Console.WriteLine(Reg.Last.V);
    var es = new List<E> { new E() }; Find(es, out var e); e.V = 5; Console.WriteLine(es[0].V);
    var fs = new Queue<F>(); var f = new F(); fs.Enqueue(f); fs.Peek().V = 6; Console.WriteLine(f.V);
    var g = new G(); Func<G> getG = () => g; getG().V = 7; Console.WriteLine(g.V);
    var h = new H(); object o = h; if (o is H h2) h2.V = 8; Console.WriteLine(h.V);
    var i = new I(); var tup = (i, 1); tup.i.V = 9; Console.WriteLine(i.V);
    var js = new[] { new J() }; var js2 = (J[])js.Clone(); js2[0].V = 10; Console.WriteLine(js[0].V);
    var ks = new List<K> { new K() }; var found = ks.Find(k => k.V == 0); if (found != null) found.V = 11; Console.WriteLine(ks[0].V);
    var ls = new List<L> { new L() }; foreach (var grp in ls.GroupBy(x => x.V)) foreach (var l in grp) l.V = 12; Console.WriteLine(ls[0].V);
    N n1 = new N(), n2 = null; (n2 ?? n1).V = 13; Console.WriteLine(n1.V);
    var os = new List<O> { new O() }; os[0]?.V = 14; var best = os[0]; foreach (var x in os) if (x.V > 0) best = x; best.V++; Console.WriteLine(os[0].V);
    var bag = new Bag(); bag.All().Add(1); Console.WriteLine(bag.Count);
    var cn = new Cn(); ICounter ic = cn; ic.Inc(); Gen(cn); Console.WriteLine(cn.Get());
    var r1 = new Rec(new List<int>()); var r2 = r1 with { }; r2.Items.Add(1); Console.WriteLine($"{r1.Items.Count} {r1 == r2} {r1 == new Rec(new List<int> { 1 })}");
    var map = new Dictionary<int, List<int>>(); var lst = new List<int>(); map[1] = lst; lst.Add(1); map[1].Add(2); Console.WriteLine(map[1].Count + " " + lst.Count);
  }
}
