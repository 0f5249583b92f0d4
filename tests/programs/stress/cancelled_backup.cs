using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;

class Archive : IAsyncDisposable
{
    public List<string> Files { get; } = new();
    public async ValueTask DisposeAsync()
    {
        await Task.Yield();
        Console.WriteLine($"sealed with {Files.Count} files");
    }
}

class Program
{
    static async Task<int> BackupAsync(string[] files, Action<int> progress, CancellationToken token = default)
    {
        await using var archive = new Archive();
        int bytes = 0;
        foreach (var file in files)
        {
            token.ThrowIfCancellationRequested();
            await Task.Delay(2, token);
            archive.Files.Add(file);
            progress(bytes += file.Length * 100);
        }
        return bytes;
    }
    static async Task<int> Main()
    {
        string[] files = ["a.txt", "photo.png", "notes.md", "song.ogg"];
        Console.WriteLine(await BackupAsync(files, _ => { }));
        using var source = new CancellationTokenSource();
        source.Token.Register(() => Console.WriteLine("quota reached"));
        var job = BackupAsync(files, bytes => { Console.WriteLine($"{bytes} B"); if (bytes > 1000) source.Cancel(); }, source.Token);
        try { await job; }
        catch (OperationCanceledException) when (source.IsCancellationRequested) { Console.WriteLine($"cancelled: {job.IsCanceled}"); }
        using var timeout = new CancellationTokenSource(TimeSpan.FromMilliseconds(20));
        try { await Task.Delay(Timeout.Infinite, timeout.Token); }
        catch (TaskCanceledException) { Console.WriteLine("timed out"); }
        return 0;
    }
}
