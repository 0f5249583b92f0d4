using System;
using System.Text;

class Carriage
{
    public int Number;
    public Carriage Next;
    public Carriage(int number, Carriage next) { Number = number; Next = next; }
}

class Program
{
    static Carriage Reverse(Carriage head)
    {
        Carriage previous = null;
        while (head != null)
        {
            Carriage next = head.Next;
            head.Next = previous;
            previous = head;
            head = next;
        }
        return previous;
    }
    static Carriage Merge(Carriage a, Carriage b)
    {
        Carriage dummy = new Carriage(0, null), tail = dummy;
        for (; a != null && b != null; tail = tail.Next)
        {
            if (a.Number <= b.Number) { tail.Next = a; a = a.Next; }
            else { tail.Next = b; b = b.Next; }
        }
        tail.Next = a ?? b;
        return dummy.Next;
    }
    static string Show(Carriage c)
    {
        StringBuilder sb = new StringBuilder("loco");
        for (; c != null; c = c.Next) sb.AppendFormat("={0}", c.Number);
        return sb.ToString();
    }
    static void Main()
    {
        Carriage odd = null, even = null;
        for (int i = 1; i < 8; i += 2) { odd = new Carriage(i, odd); even = new Carriage(i * 2, even); }
        Carriage marked = odd.Next;
        Carriage train = Merge(Reverse(odd), Reverse(even));
        Console.WriteLine(Show(train));
        marked.Next = marked.Next.Next;
        Console.WriteLine(Show(train) + " " + Show(marked));
    }
}
