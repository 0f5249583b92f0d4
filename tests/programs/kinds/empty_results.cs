using System;
using System.Collections.Generic;
using System.Linq;

var bins = new List<Bin> { new("a", 2), new("b", 5), new("a", 7) };
var pair = bins.Select(bin => (bin.Code, bin.Count)).FirstOrDefault(each => each.Count > 100);
Console.WriteLine($"{pair} {pair.Code != null}");
var held = bins.Select(bin => (Bin: bin, Twice: bin.Count * 2)).LastOrDefault(each => each.Twice > 100);
Console.WriteLine(held.Bin?.Code ?? "none");
var label = new List<Label>().SingleOrDefault();
Console.WriteLine(label.Text == null);
try { _ = bins.ToDictionary(bin => bin.Code); }
catch (ArgumentException e) { Console.WriteLine(e.Message); }
try { Console.WriteLine(bins.ToDictionary(bin => (bin.Code, bin.Count), bin => bin.Count).Count); }
catch (ArgumentException) { Console.WriteLine("twice"); }
int[] counts = { 1, 2, 3, 4 };
Console.WriteLine(counts.AsSpan(^3)[0]);

record Bin(string Code, int Count);

struct Label { public string Text; }
