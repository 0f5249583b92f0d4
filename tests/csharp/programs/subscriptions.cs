using System;
using System.Collections.Generic;

var feed = new Feed();
var held = new List<IDisposable> { feed.Subscribe("ann"), new Banner("held") };
using (IDisposable brief = feed.Subscribe("bob"))
{
    feed.Publish("one");
}
feed.Publish("two");
foreach (var each in held) each.Dispose();
feed.Publish("three");

var slot = new Slot();
slot.Replace(new Banner("first"));
slot.Replace(feed.Subscribe("cy"));
slot.Replace(null);
using (var direct = new Banner("direct")) feed.Publish("four");
using IChannel channel = new Pipe();
channel.Send("bye");

class Feed
{
    readonly List<string> readers = new();

    public IDisposable Subscribe(string name)
    {
        readers.Add(name);
        return new Subscription(this, name);
    }

    public void Publish(string news) => Console.WriteLine($"{news}: {string.Join(",", readers)}");

    sealed class Subscription(Feed feed, string name) : IDisposable
    {
        public void Dispose() => feed.readers.Remove(name);
    }
}

class Banner(string title) : IDisposable
{
    public void Dispose() => Console.WriteLine($"closed {title}");
}

class Slot
{
    IDisposable? current;

    public void Replace(IDisposable? next)
    {
        current?.Dispose();
        current = next;
    }
}

interface IChannel : IDisposable
{
    void Send(string text);
}

class Pipe : IChannel
{
    int sent;

    public void Send(string text) => sent += text.Length;

    void IDisposable.Dispose() => Console.WriteLine($"sent {sent}");
}
