using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;

interface ISized { int Size { get; } }

class Note : ISized
{
    public int Size { get; set; } = 2;
    public Note? Reply;
    public byte[] Data = [1];
    public override int GetHashCode() => HashCode.Combine(Size, Data);
}

class Memo : Note { }

class Folder : IEnumerable<string>
{
    readonly List<string> names = ["a", ""];
    public IEnumerator<string> GetEnumerator() => names.GetEnumerator();
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}

static class Program
{
    static readonly object Gate = new();
    static readonly string Root = string.Concat("ro", "ot".ToUpper());

    static int Total<T>(IReadOnlyList<T> items) where T : ISized => items.Sum(item => item.Size);

    static int Padded(ReadOnlySpan<byte> data)
    {
        Span<byte> buffer = data.Length <= 8 ? stackalloc byte[data.Length + 1] : new byte[data.Length + 2];
        data.CopyTo(buffer);
        return buffer.Length + buffer[0];
    }

    static Memo Make(string name)
    {
        Console.WriteLine(name);
        return new Memo();
    }

    static void Main()
    {
        var notes = new Note[2];
        notes[0] = new Note { Reply = Make("first"), Size = Make("second").Size + 1 };
        notes[1] = notes[0];
        notes[1].Size++;
        lock (Gate) Console.WriteLine($"{Total(notes)} {notes[0].GetHashCode() == notes[1].GetHashCode()}");
        Console.WriteLine($"{Padded(notes[0].Data)} {System.IO.Path.Combine(Root, "x").Length} {new Folder().Any(n => n == "")}");
    }
}
