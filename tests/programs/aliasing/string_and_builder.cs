using System;
using System.Text;

class Program
{
    static void Sign(string text, StringBuilder builder)
    {
        text += " -- signed";
        builder.Append(" -- signed");
        Console.WriteLine("inside: " + text);
    }

    static void Main()
    {
        string note = "Back at noon";
        string sameNote = note;
        var letter = new StringBuilder("Dear all");
        var sameLetter = letter;

        note += "!";
        sameLetter.Append(',');
        string draft = letter.ToString();
        Sign(note, letter);

        Console.WriteLine(note);
        Console.WriteLine(sameNote);
        Console.WriteLine(draft);
        Console.WriteLine(sameLetter);
    }
}
