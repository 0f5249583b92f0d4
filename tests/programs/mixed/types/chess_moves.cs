using System;
using System.Collections.Generic;
using System.Linq;

namespace Chess;

public enum Side { White, Black }

public readonly record struct Square(int File, int Rank)
{
    public bool OnBoard => File is >= 0 and < 8 && Rank is >= 0 and < 8;
    public static Square operator +(Square s, (int File, int Rank) step) => new(s.File + step.File, s.Rank + step.Rank);
    public static implicit operator Square(string name) => new(name[0] - 'a', name[1] - '1');
    public override string ToString() => $"{(char)('a' + File)}{Rank + 1}";
}

public abstract class Piece(Side side)
{
    protected static readonly (int, int)[] Straight = [(1, 0), (0, 1), (-1, 0), (0, -1)];
    protected static readonly (int, int)[] Diagonal = [(1, 1), (-1, 1), (-1, -1), (1, -1)];

    public Side Side { get; } = side;
    public abstract int Value { get; }
    protected abstract (int, int)[] Steps { get; }
    protected virtual int Reach => 7;

    public List<Square> Moves(Square from, IReadOnlyDictionary<Square, Piece> board)
    {
        var moves = new List<Square>();
        foreach (var step in Steps)
        {
            Square to = from + step;
            for (int n = 0; n < Reach && to.OnBoard; n++, to += step)
            {
                bool occupied = board.TryGetValue(to, out var other);
                if (!occupied || other.Side != Side) moves.Add(to);
                if (occupied) break;
            }
        }
        return moves;
    }

    public override string ToString() => $"{Side} {GetType().Name}";
}

public class Rook(Side side) : Piece(side)
{
    public override int Value => 5;
    protected override (int, int)[] Steps => Straight;
}

public class Bishop(Side side) : Piece(side)
{
    public override int Value => 3;
    protected override (int, int)[] Steps => Diagonal;
}

public class King(Side side) : Piece(side)
{
    public override int Value => 0;
    protected override (int, int)[] Steps => [.. Straight, .. Diagonal];
    protected override int Reach => 1;
}

public static class Program
{
    public static void Main()
    {
        var board = new Dictionary<Square, Piece>
        {
            ["e1"] = new King(Side.White),
            ["a1"] = new Rook(Side.White),
            ["a5"] = new Bishop(Side.Black),
            ["h8"] = new King(Side.Black),
        };

        foreach (var (square, piece) in board)
        {
            var moves = piece.Moves(square, board);
            Console.WriteLine($"{piece} on {square}: {string.Join(" ", moves)}");
            foreach (var target in moves.Where(board.ContainsKey))
                Console.WriteLine(board[target] is King ? "  check!" : $"  can take the {board[target]}");
        }
        Console.WriteLine($"material {board.Values.Sum(p => p.Side == Side.White ? p.Value : -p.Value)}");
    }
}
