using System; using System.Collections.Generic; using System.Linq; using System.Text; using System.Threading.Tasks;
class P { public int X; } class Q { public int X; public override bool Equals(object o) => o is Q q && q.X == X; public override int GetHashCode() => X; }
class Cm : IComparable<Cm> { public int X; public int CompareTo(Cm o) => X.CompareTo(o.X); }
struct S { public double D; public string T; }
static class M { static void Main() {
 var ps = new List<P> { new P() }; Console.WriteLine(ps.Contains(new P()) + " " + ps.Contains(ps[0]) + " " + ps.Distinct().Count());
 var q1 = new Q(); var q2 = new Q(); Console.WriteLine($"{q1 == q2} {q1.Equals(q2)} {new HashSet<Q> { q1, q2 }.Count}");
 var cs = new List<Cm> { new Cm(), new Cm() }; cs.Sort(); Console.WriteLine(cs.IndexOf(cs[1]) + " " + cs.Contains(new Cm()));
 int[] a = { 1 }, b = { 1 }; Console.WriteLine($"{a == b} {a.Equals(b)} {a.SequenceEqual(b)}");
 object o1 = 1, o2 = 1, o3 = 1L; Console.WriteLine($"{o1 == o2} {o1.Equals(o2)} {o1.Equals(o3)}");
 Console.WriteLine($"{double.NaN == double.NaN} {double.NaN.Equals(double.NaN)} {new S { D = 1 }.Equals(new S { D = 1 })} {(1, "a") == (1, "a")}");
 string s = null, t = ""; Console.WriteLine($"{s == t} [{s + t}] {string.IsNullOrEmpty(s)}"); var arr = new string[1]; Console.WriteLine(arr[0] == null); var arr2 = new string[1]; Console.WriteLine(arr2[0] == "");
} }
