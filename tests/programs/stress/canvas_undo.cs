using System;
using System.Collections.Generic;
using System.Linq;

class Sticker { public string Name = ""; public int X; }
interface IEdit { void Apply(); void Revert(); }

class Place(List<Sticker> canvas, Sticker sticker) : IEdit
{
    public void Apply() => canvas.Add(sticker);
    public void Revert() => canvas.Remove(sticker);
}
class Nudge(Sticker sticker, int by) : IEdit
{
    private int before;
    public void Apply() { before = sticker.X; sticker.X = Math.Min(100, before + by); }
    public void Revert() => sticker.X = before;
}
class Group(IEnumerable<IEdit> edits) : IEdit
{
    private readonly List<IEdit> steps = edits.ToList();
    public void Apply() { foreach (var s in steps) s.Apply(); }
    public void Revert() { for (int i = steps.Count; i-- > 0;) steps[i].Revert(); }
}
class History
{
    private readonly Stack<IEdit> done = new(), undone = new();
    public void Do(IEdit edit) { edit.Apply(); done.Push(edit); undone.Clear(); }
    public void Undo() { if (done.TryPop(out var e)) { e.Revert(); undone.Push(e); } }
    public void Redo() { if (undone.TryPop(out var e)) { e.Apply(); done.Push(e); } }
}
class Program
{
    static void Main()
    {
        var canvas = new List<Sticker>();
        var history = new History();
        void Show() => Console.WriteLine("[" + string.Join(" ", canvas.Select(s => $"{s.Name}:{s.X}")) + "]");
        var star = new Sticker { Name = "star", X = 80 };
        history.Do(new Place(canvas, star));
        history.Do(new Place(canvas, new Sticker { Name = "moon" }));
        history.Do(new Group(canvas.Select(s => new Nudge(s, 35))));
        Show();
        history.Undo(); history.Undo(); Show();
        history.Redo(); history.Do(new Nudge(star, -5)); history.Redo(); Show();
    }
}
