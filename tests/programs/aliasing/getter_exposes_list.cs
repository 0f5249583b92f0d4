using System;
using System.Collections.Generic;

class Album
{
    private readonly List<string> photos = new();

    public IReadOnlyList<string> Photos => photos;

    public string[] Snapshot() => photos.ToArray();

    public void Add(string name) => photos.Add(name);
}

class Program
{
    static void Main()
    {
        var album = new Album();
        album.Add("beach.jpg");

        IReadOnlyList<string> view = album.Photos;
        string[] snapshot = album.Snapshot();
        album.Add("dunes.jpg");
        snapshot[0] = "renamed.jpg";

        Console.WriteLine($"view: {view.Count}, last {view[view.Count - 1]}, first {view[0]}");
        Console.WriteLine($"snapshot: {snapshot.Length}, first {snapshot[0]}");
    }
}
