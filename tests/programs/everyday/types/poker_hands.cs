using System;
using System.Collections.Generic;
using System.Linq;

namespace Cards;

enum Suit { Clubs, Diamonds, Hearts, Spades }

enum Rank { Two = 2, Three, Four, Five, Six, Seven, Eight, Nine, Ten, Jack, Queen, King, Ace }

enum Category { HighCard, Pair, TwoPair, Trips, Straight, Flush, FullHouse, Quads }

readonly record struct Card(Rank Rank, Suit Suit)
{
    const string Ranks = "23456789TJQKA";

    public static Card Parse(string code) => new((Rank)(Ranks.IndexOf(code[0]) + 2), (Suit)"cdhs".IndexOf(code[1]));

    public override string ToString() => $"{Rank} of {Suit}";
}

class Hand
{
    public Hand(string owner, string codes)
    {
        Owner = owner;
        Cards = codes.Split(' ').Select(Card.Parse).OrderByDescending(c => c.Rank).ToArray();
    }

    public string Owner { get; }
    public Card[] Cards { get; }

    public Category Category
    {
        get
        {
            int[] counts = Cards.GroupBy(c => c.Rank).Select(g => g.Count()).OrderDescending().ToArray();
            return counts switch
            {
                [4, _] => Category.Quads,
                [3, 2] => Category.FullHouse,
                [3, ..] => Category.Trips,
                [2, 2, _] => Category.TwoPair,
                [2, ..] => Category.Pair,
                _ when Cards.All(c => c.Suit == Cards[0].Suit) => Category.Flush,
                _ when Cards[0].Rank - Cards[^1].Rank == 4 => Category.Straight,
                _ => Category.HighCard,
            };
        }
    }

    public class StrongestFirst : IComparer<Hand>
    {
        public int Compare(Hand x, Hand y)
        {
            int byCategory = y.Category.CompareTo(x.Category);
            return byCategory != 0 ? byCategory : y.Cards[0].Rank - x.Cards[0].Rank;
        }
    }
}

static class Program
{
    static void Main()
    {
        List<Hand> table =
        [
            new("north", "9h Th Jc Qd Ks"),
            new("east", "4c 4d Ah 7s 7c"),
            new("south", "2d 8d Jd 5d Kd"),
            new("west", "6s 6h 6c Qs Qh"),
            new("dealer", "3c 4s 5h 6d 7d"),
        ];

        table.Sort(new Hand.StrongestFirst());
        foreach (var hand in table)
            Console.WriteLine($"{hand.Owner,-7}{hand.Category,-10}({(int)hand.Category}) top card {hand.Cards[0]}");

        var ace = new Card(Rank.Ace, Enum.Parse<Suit>("Hearts"));
        Console.WriteLine($"{ace} is with {table.Single(h => h.Cards.Contains(ace)).Owner}");
    }
}
