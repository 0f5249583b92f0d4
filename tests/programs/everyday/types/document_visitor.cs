using System;
using System.Collections.Generic;
using System.Linq;

namespace Documents
{
    interface IVisitor<T>
    {
        T Visit(Heading heading);
        T Visit(Paragraph paragraph);
        T Visit(Section section);
    }

    abstract class Block
    {
        public abstract T Accept<T>(IVisitor<T> visitor);
    }

    sealed class Heading : Block
    {
        public int Level { get; set; } = 1;
        public string Text { get; set; } = "";
        public override T Accept<T>(IVisitor<T> visitor) => visitor.Visit(this);
    }

    sealed class Paragraph : Block
    {
        public Paragraph(string text, bool bold = false)
        {
            Text = text;
            Bold = bold;
        }

        public string Text { get; }
        public bool Bold { get; }
        public override T Accept<T>(IVisitor<T> visitor) => visitor.Visit(this);
    }

    sealed class Section : Block
    {
        public Section(params Block[] blocks) { Blocks = blocks.ToList(); }

        public List<Block> Blocks { get; }
        public override T Accept<T>(IVisitor<T> visitor) => visitor.Visit(this);
    }

    class HtmlWriter : IVisitor<string>
    {
        private int depth;

        private string Indent => new string(' ', depth * 2);

        public string Visit(Heading h) => $"{Indent}<h{h.Level}>{h.Text}</h{h.Level}>\n";
        public string Visit(Paragraph p) => Indent + (p.Bold ? $"<p><b>{p.Text}</b></p>" : $"<p>{p.Text}</p>") + "\n";

        public string Visit(Section s)
        {
            string html = Indent + "<section>\n";
            depth++;
            foreach (Block block in s.Blocks) html += block.Accept(this);
            depth--;
            return html + Indent + "</section>\n";
        }
    }

    class WordCounter : IVisitor<int>
    {
        public int Visit(Heading h) => 0;
        public int Visit(Paragraph p) => p.Text.Split(' ').Length;
        public int Visit(Section s) => s.Blocks.Sum(b => b.Accept(this));
    }

    class Program
    {
        static void Main()
        {
            var manual = new Section(
                new Heading { Text = "Tent" },
                new Paragraph("Choose level ground."),
                new Section(new Heading { Level = 2, Text = "In wind" }, new Paragraph("Peg every guy line.", bold: true)));

            Console.Write(manual.Accept(new HtmlWriter()));
            Console.WriteLine($"{manual.Accept(new WordCounter())} words, {manual.Blocks.OfType<Section>().Count()} subsection");
        }
    }
}
