using System;
using System.Collections.Generic;

var original = new Pizza("margherita", 30, new List<string> { "tomato", "mozzarella" });
var large = original with { Diameter = 40 };
var custom = original with { Name = "custom", Toppings = new List<string>(original.Toppings) };

large.Toppings.Add("basil");
custom.Toppings.Add("olives");

Show(original);
Show(large);
Show(custom);

static void Show(Pizza pizza) =>
    Console.WriteLine($"{pizza.Name} {pizza.Diameter}cm: {string.Join("+", pizza.Toppings)}");

record Pizza(string Name, int Diameter, List<string> Toppings);
