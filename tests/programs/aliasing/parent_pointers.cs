#nullable enable
using System;
using System.Collections.Generic;

class Widget
{
    public string Name { get; }
    public int Offset { get; set; }
    public Widget? Parent { get; private set; }
    public List<Widget> Children { get; } = new();

    public Widget(string name, int offset)
    {
        Name = name;
        Offset = offset;
    }

    public void Add(Widget child)
    {
        child.Parent?.Children.Remove(child);
        child.Parent = this;
        Children.Add(child);
    }

    public int ScreenX => Offset + (Parent?.ScreenX ?? 0);
}

class Program
{
    static void Main()
    {
        var window = new Widget("window", 100);
        var toolbar = new Widget("toolbar", 8);
        var button = new Widget("save", 4);
        window.Add(toolbar);
        toolbar.Add(button);
        Console.WriteLine(button.ScreenX);

        window.Offset = 250;
        Console.WriteLine(button.ScreenX);

        window.Add(button);
        Console.WriteLine($"{button.ScreenX} in {button.Parent!.Name}, toolbar holds {toolbar.Children.Count}");
    }
}
