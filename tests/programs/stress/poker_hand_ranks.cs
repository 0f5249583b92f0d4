using System;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Linq;

enum Suit { Clubs = 'c', Diamonds = 'd', Hearts = 'h', Spades = 's' }
enum Rank { HighCard, Pair, TwoPair, Trips, Straight, Flush, FullHouse, Quads }

readonly record struct Card(int Value, Suit Suit)
{
    const string Faces = "23456789TJQKA";
    public static Card Parse(string s) => new(Faces.IndexOf(s[0]) + 2, (Suit)s[1]);
    public override string ToString() => $"{Faces[Value - 2]}{(char)Suit}";
}

class Program
{
    static Rank Judge(IReadOnlyCollection<Card> hand)
    {
        int[] shape = hand.GroupBy(c => c.Value, (_, same) => same.Count()).OrderDescending().ToArray();
        var values = hand.Select(c => c.Value).Order();
        return shape switch
        {
            [4, _] => Rank.Quads,
            [3, 2] => Rank.FullHouse,
            _ when hand.All(c => c.Suit == hand.First().Suit) => Rank.Flush,
            _ when values.SequenceEqual(Enumerable.Range(values.First(), 5)) => Rank.Straight,
            [3, ..] => Rank.Trips,
            [2, var second, ..] => second == 2 ? Rank.TwoPair : Rank.Pair,
            _ => Rank.HighCard,
        };
    }
    static void Main()
    {
        var hands = new[] { "2c 2d 9h 9s Kd", "5h 6c 7d 8s 9c", "Ah 3h 8h Jh 4h", "Qc Qd Qs 4c 7d" }
            .Select(h => h.Split(' ').Select(Card.Parse).ToImmutableList()).ToList();
        hands.Add(hands[0].SetItem(4, new Card(9, Suit.Diamonds)));
        foreach (var hand in hands.OrderByDescending(Judge)) Console.WriteLine($"{string.Join(' ', hand)}  {Judge(hand)}");
        var unseen = Enum.GetNames<Rank>().Except(hands.Select(h => Judge(h).ToString()));
        Console.WriteLine(string.Join(",", unseen.Prepend("unseen").SkipLast(1)));
        Console.WriteLine(Enum.TryParse("flush", true, out Rank rank) ? rank + 1 : default);
    }
}
