using System;

class Theme
{
    public static readonly Theme Default = new Theme();

    public int FontSize { get; set; } = 12;
}

class Pane
{
    public Theme Theme { get; set; } = Theme.Default;
}

class Program
{
    static void Main()
    {
        var editor = new Pane();
        var terminal = new Pane();
        var preview = new Pane { Theme = new Theme() };

        editor.Theme.FontSize = 16;
        Console.WriteLine($"{editor.Theme.FontSize} {terminal.Theme.FontSize} {preview.Theme.FontSize}");

        terminal.Theme = preview.Theme;
        Theme.Default.FontSize++;
        preview.Theme.FontSize = 9;
        Console.WriteLine($"{editor.Theme.FontSize} {terminal.Theme.FontSize} {preview.Theme.FontSize}");
    }
}
