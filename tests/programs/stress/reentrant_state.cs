using System; using System.Collections.Generic; using System.Linq; using System.Text; using System.Threading.Tasks;
interface IState { string Name { get; } void Next(Ctx c); }
class On : IState { int hits; public string Name => "on" + hits; public void Next(Ctx c) { hits++; if (hits > 1) c.State = new Off(); Console.WriteLine(c.State.Name); } }
class Off : IState { public string Name => "off"; public void Next(Ctx c) { c.State = new On(); c.Log.Add(Name); } }
class Ctx { public IState State = new Off(); public List<string> Log = new(); public event Action<Ctx> Changed; public void Step() { State.Next(this); Changed?.Invoke(this); } }
class Bus { List<Action> subs = new(); public void On(Action a) => subs.Add(a); public void Fire() { for (int i = 0; i < subs.Count; i++) subs[i](); } }
static class M { static void Main() { var c = new Ctx(); c.Changed += x => x.Log.Add(x.State.Name); for (int i = 0; i < 4; i++) c.Step(); Console.WriteLine(string.Join(",", c.Log));
 var bus = new Bus(); bus.On(() => { Console.WriteLine("a"); bus.On(() => Console.WriteLine("b")); }); bus.Fire();
 var memo = new Dictionary<int, int>(); Func<int, int> f = null; f = n => { if (n < 2) return n; if (!memo.ContainsKey(n)) memo[n] = f(n - 1) + f(n - 2); return memo[n]; }; Console.WriteLine(f(20)); } }
