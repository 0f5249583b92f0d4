#nullable enable
using System;
using System.Collections.Generic;

namespace Notepad;

class Document
{
    public string Text { get; private set; } = "";

    public event Action<string>? Changed;

    public string Splice(int at, int length, string replacement)
    {
        if (at < 0 || at + length > Text.Length)
            throw new InvalidOperationException($"range {at}+{length} is outside {Text.Length} characters");
        string removed = Text.Substring(at, length);
        Text = Text.Remove(at, length).Insert(at, replacement);
        Changed?.Invoke(Text);
        return removed;
    }
}

interface IEdit
{
    void Apply();
    void Revert();
}

class Replace(Document document, int at, int length, string text) : IEdit
{
    private string? removed;

    public void Apply() => removed = document.Splice(at, length, text);

    public void Revert() => document.Splice(at, text.Length, removed ?? throw new InvalidOperationException("never applied"));
}

class History
{
    private readonly Stack<IEdit> done = new(), undone = new();

    public void Do(IEdit edit)
    {
        edit.Apply();
        done.Push(edit);
        undone.Clear();
    }

    public bool Undo() => Move(done, undone, e => e.Revert());

    public bool Redo() => Move(undone, done, e => e.Apply());

    private static bool Move(Stack<IEdit> from, Stack<IEdit> to, Action<IEdit> action)
    {
        if (!from.TryPop(out var edit)) return false;
        action(edit);
        to.Push(edit);
        return true;
    }
}

static class Program
{
    static void Main()
    {
        var document = new Document();
        var history = new History();
        int changes = 0;
        Action<string> echo = text => Console.WriteLine($"  {changes}: \"{text}\"");
        document.Changed += _ => changes++;
        document.Changed += echo;

        history.Do(new Replace(document, 0, 0, "the quick fox"));
        history.Do(new Replace(document, 4, 5, "sleepy"));
        history.Undo();
        try
        {
            history.Do(new Replace(document, 10, 9, "hound"));
        }
        catch (InvalidOperationException ex)
        {
            Console.WriteLine("refused: " + ex.Message);
        }
        Console.WriteLine($"redo {history.Redo()}, again {history.Redo()}");

        document.Changed -= echo;
        while (history.Undo()) { }
        Console.WriteLine($"back to \"{document.Text}\" after {changes} changes");
    }
}
