"""Which closures escape, what they box, and which sequences and tasks run late."""

import pytest

from support.facts import Analysed, only

MEMBERS = """
    static List<Action> jobs = new();
    static void Call(Action now) { now(); }
    static void Keep(Action later) { jobs.Add(later); }"""


@pytest.mark.parametrize(
    ("main", "escapes", "boxed"),
    [
        ("Call(() => n++);", False, False),
        ("Keep(() => n++);", True, True),
        ("Keep(() => Console.Write(n));", True, False),
        ("Keep(() => Console.Write(n)); n = 2;", True, True),
        ("new List<int>().ForEach(each => n += each);", False, False),
    ],
)
def test_a_variable_is_boxed_only_if_it_changes_and_its_closure_escapes(main, escapes, boxed):
    facts = Analysed(f"int n = 0; {main}", MEMBERS)
    assert (only(facts.outline.lambdas) in facts.closures.escaping) == escapes
    assert (facts.variable("n") in facts.closures.boxed) == boxed


def test_a_delegate_that_is_only_called_is_lent():
    facts = Analysed(
        members=MEMBERS + "static void Pass(Action on) => Call(on); static void Put(Action away) => Keep(away);"
    )
    assert {variable.name for variable in facts.closures.lent} == {"now", "on"}


@pytest.mark.parametrize(
    ("code", "lazy"),
    [
        ("var x = all.Where(n => n > limit);", False),
        ("var x = all.Where(n => n > limit); all.Add(1);", True),
        ("var x = all.Where(n => n > limit); limit = 5;", True),
        ("var x = all.Select(n => { Console.Write(n); return n; });", True),
        ("var x = all.Select(n => Noisy(n));", True),
        ("var x = all.Select(n => Quiet(n));", False),
        ("var x = Count();", True),
        ("var x = Count().Where(n => n > limit);", True),
        ("var x = Count().Take(2).ToList();", False),
    ],
)
def test_a_query_is_lazy_only_if_running_it_early_would_show(code, lazy):
    members = """
        static int calls;
        static int Noisy(int value) { calls++; return value; }
        static int Quiet(int value) { value++; return value; }
        static IEnumerable<int> Count() { for (int i = 0; ; i++) yield return i; }"""
    facts = Analysed(f"var all = new List<int>(); int limit = 0; {code} Console.Write(x.First());", members)
    assert facts.shape("x").group.lazy == lazy


def test_an_iterator_keeps_only_what_it_uses():
    facts = Analysed(members="IEnumerable<int> One(int used, int unused) { yield return used; }")
    assert facts.closures.kept_by(facts.method("One")) == [facts.variable("used")]


@pytest.mark.parametrize(("use", "started"), [("await Work();", False), ("var task = Work(); await task;", True)])
def test_a_task_is_started_only_if_it_is_not_awaited_at_once(use, started):
    facts = Analysed(members=f"static async Task Work() {{ await Task.Delay(1); }} static async Task Run() {{ {use} }}")
    assert (facts.method("Work") in facts.closures.started) == started


@pytest.mark.parametrize(("operator", "multicast"), [("+=", True), ("=", False)])
def test_a_combined_delegate_is_a_list_of_handlers(operator, multicast):
    facts = Analysed(f"Action x = () => {{ }}; x {operator} () => {{ }}; x();")
    assert facts.shape("x").group.multicast == multicast
