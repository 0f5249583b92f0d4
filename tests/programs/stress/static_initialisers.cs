using System; using System.Collections.Generic; using System.Linq; using System.Text; using System.Threading.Tasks;
class A { public static int X = Log("A.X"), Y = X + 1; public static int Log(string s) { Console.WriteLine(s); return 1; } static A() { Console.WriteLine("cctor"); } public static void Hi() => Console.WriteLine("hi"); }
class Ids { static int next; public static readonly int P = ++next, Q = ++next; }
class Cfg { public static int Base = 10; public static readonly int Twice = Base * 2; public static List<int> All = new() { Base }; }
class G<T> { public static int N; public G() { N++; } }
static class M { static void Main() { Console.WriteLine("start"); A.Hi(); Console.WriteLine(A.Y); Console.WriteLine(Ids.Q + " " + Ids.P); Cfg.Base = 1; Console.WriteLine(Cfg.Twice + " " + Cfg.All[0]); } }
