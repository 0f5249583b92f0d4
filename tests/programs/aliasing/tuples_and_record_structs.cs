using System;
using System.Collections.Generic;

var start = new Position(2, 3);
var moved = start;
moved.X += 5;
Console.WriteLine($"{start} {moved} {start == moved with { X = 2 }}");

var save = (Level: 1, At: start, Bag: new List<string> { "rope" });
var game = save;
game.Level++;
game.At.Y = 40;
game.Bag.Add("torch");

var (level, at, bag) = save;
bag.Add("key");
Console.WriteLine($"save: level {level} at {at.X},{at.Y} with {string.Join("/", save.Bag)}");
Console.WriteLine($"game: level {game.Level} at {game.At.X},{game.At.Y} with {game.Bag.Count} items");

record struct Position(int X, int Y);
