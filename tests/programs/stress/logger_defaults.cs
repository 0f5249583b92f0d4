#nullable enable
using System;
using System.Collections.Generic;

enum Level { Debug, Info, Warn = 5, Error }

interface ILog
{
    Level Minimum => Level.Info;
    void Write(Level level, string text);
    void Log(Level level, string text)
    {
        if (level >= Minimum) Write(level, text);
    }
    void Warn(string text) => Log(Level.Warn, text);
}

interface IFlushable { int Flush(); }

class ScreenLog : ILog
{
    public void Write(Level level, string text) => Console.WriteLine($"[{level}:{(int)level}] {text}");
}

class BufferLog(string? prefix = null) : ILog, IFlushable
{
    private readonly Queue<string> pending = new();
    Level ILog.Minimum => Level.Debug;
    void ILog.Write(Level level, string text) => pending.Enqueue($"{prefix ?? "-"} {level.ToString()[0]} {text}");
    int IFlushable.Flush()
    {
        int n = pending.Count;
        while (pending.TryDequeue(out var line)) Console.WriteLine(line);
        return n;
    }
}

static class Program
{
    static void Main()
    {
        ILog[] logs = [new ScreenLog(), new BufferLog(), new BufferLog(prefix: "audit")];
        foreach (var log in logs)
        {
            log.Log(Level.Debug, "booting");
            log.Warn("disk at 91%");
            log.Log(Level.Error, "disk full");
        }
        foreach (var log in logs)
            if (log is IFlushable f) Console.WriteLine($"flushed {f.Flush()}");
    }
}
