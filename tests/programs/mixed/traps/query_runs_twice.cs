using System;
using System.Collections.Generic;
using System.Linq;

var temperatures = new List<int> { 18, 24, 31, 27 };
int limit = 25, checks = 0;

var hot = temperatures.Where(t => { checks++; return t > limit; });
var frozen = hot.ToList();
Console.WriteLine($"{frozen.Count} hot days after {checks} checks");

temperatures.Add(35);
limit = 20;
Console.WriteLine($"{string.Join(",", hot)} against {string.Join(",", frozen)} after {checks} checks");
Console.WriteLine($"first {hot.First()} after {checks} checks");

limit = 40;
Console.WriteLine($"any {hot.Any()}, all below zero {hot.All(t => t < 0)}, first or default {hot.FirstOrDefault()}, sum {hot.Sum()}");

// A second OrderBy replaces the first, which only breaks ties.
Console.WriteLine(string.Join(" ", temperatures.OrderByDescending(t => t).OrderBy(t => t % 2)));
