using System; using System.Collections.Generic; using System.Linq; using System.Text; using System.Threading.Tasks;
class B { public int F = 1; public string N() => "B"; public virtual string V() => "B"; public B() { Console.WriteLine("B() " + V()); } }
class D : B { public new int F = 2; string tag = "init"; string late; public D() { late = "late"; } public new string N() => "D"; public override string V() => "D " + tag + " " + (late ?? "null"); }
class E : D { public new virtual string V() => "E"; }
static class M { static void Main() { var d = new D(); B b = d; Console.WriteLine($"{b.N()} {d.N()} {b.F} {d.F} {b.V()}"); var e = new E(); B be = e; Console.WriteLine(e.V() + " " + be.V()); } }
