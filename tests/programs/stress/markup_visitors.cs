using System;
using System.Collections.Generic;
using System.Linq;

interface IVisitor<out T>
{
    T Visit(Text text);
    T Visit(Link link);
    T Visit(Section section);
}
abstract class Element { public abstract T Accept<T>(IVisitor<T> visitor); }
class Text(string value) : Element
{
    public string Value => value;
    public override T Accept<T>(IVisitor<T> visitor) => visitor.Visit(this);
}
class Link(string target, Element label) : Element
{
    public string Target { get; } = target;
    public Element Label { get; } = label;
    public override T Accept<T>(IVisitor<T> visitor) => visitor.Visit(this);
}
class Section(string tag, params Element[] children) : Element
{
    public string Tag => tag;
    public IReadOnlyList<Element> Children => children;
    public override T Accept<T>(IVisitor<T> visitor) => visitor.Visit(this);
}
class Html : IVisitor<string>
{
    public int Links { get; private set; }
    public string Visit(Text text) => text.Value.Replace("&", "&amp;");
    public string Visit(Link link) => $"<a id=\"{++Links}\" href=\"{link.Target}\">{link.Label.Accept(this)}</a>";
    public string Visit(Section s) => $"<{s.Tag}>{string.Concat(s.Children.Select(c => c.Accept(this)))}</{s.Tag}>";
}
class Words : IVisitor<int>
{
    public int Visit(Text text) => text.Value.Split(' ', StringSplitOptions.RemoveEmptyEntries).Length;
    public int Visit(Link link) => link.Label.Accept(this);
    public int Visit(Section s) => s.Children.Sum(c => c.Accept(this));
}
class Program
{
    static void Main()
    {
        var page = new Section("div", new Text("Fish & chips "), new Link("/menu", new Text("see menu")),
            new Section("p", new Link("/book", new Section("b", new Text("book now")))), new Section("hr"));
        var html = new Html();
        Console.WriteLine(page.Accept(html));
        Console.WriteLine($"{html.Links} links, {page.Accept(new Words())} words");
    }
}
