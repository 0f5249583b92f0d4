using System; using System.Collections.Generic; using System.Linq; using System.Text; using System.Threading.Tasks;
class Repo { List<int> xs = new() { 1, 2 }; public IEnumerable<int> Big() => xs.Where(x => x > 1); public void Add(int x) => xs.Add(x); public IEnumerable<int> Each() { foreach (var x in xs) yield return x; } }
static class M { static IEnumerable<int> N() { Console.WriteLine("begin"); for (int i = 0; ; i++) { Console.WriteLine("y" + i); yield return i; } }
 static void Use(IEnumerable<int> xs) { Console.WriteLine("use"); Console.WriteLine(xs.First()); }
 static void Main() { var r = new Repo(); var big = r.Big(); var each = r.Each(); r.Add(5); Console.WriteLine(each.Count()); Console.WriteLine(big.Count());
 var n = N(); Console.WriteLine("made"); Console.WriteLine(string.Join(",", n.Skip(1).Take(2))); Use(new[] { 1, 2 }.Select(x => { Console.WriteLine("s" + x); return x; }));
 var sorted = new[] { 2, 1 }.OrderBy(x => { Console.Write("k"); return x; }); Console.WriteLine("before"); Console.WriteLine(sorted.First());
 int lim = 1; foreach (var x in new[] { 1, 2, 3, 4 }.Where(x => x > lim)) { Console.Write(x); lim = 3; } Console.WriteLine(); } }
