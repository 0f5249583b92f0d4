using System; using System.Collections.Generic; using System.Linq; using System.Text; using System.Threading.Tasks;
struct V { public int X; public void Inc() => X++; public V Copy() { var c = this; c.X = 100; return c; } }
class H { public V F; public readonly V R; public V P { get; set; } public V[] A = new V[1]; }
static class M { static void ByVal(V v) { v.Inc(); } static void ByRef(ref V v) { v.Inc(); } static void ByIn(in V v) { v.Inc(); }
 static void Main() { var h = new H(); h.F.Inc(); h.R.Inc(); h.P.Inc(); h.A[0].Inc(); var l = new List<V> { new V() }; l[0].Inc(); foreach (var v in h.A) v.Inc(); var w = new V(); ByVal(w); ByRef(ref w); ByIn(w); w.Copy();
 V? n = new V(); n.Value.Inc(); var t = (a: new V(), b: 1); t.a.Inc(); Action act = () => w.Inc(); act();
 Console.WriteLine($"{h.F.X} {h.R.X} {h.P.X} {h.A[0].X} {l[0].X} {w.X} {n.Value.X} {t.a.X}"); } }
