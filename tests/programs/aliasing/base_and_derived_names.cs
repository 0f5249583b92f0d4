using System;
using System.Collections.Generic;

abstract class Device
{
    public bool On { get; set; }
    public abstract int Watts { get; }
}

class Lamp : Device
{
    public int Brightness = 50;
    public override int Watts => On ? Brightness / 5 : 0;
}

class Heater : Device
{
    public override int Watts => On ? 1500 : 0;
}

class Program
{
    static void Main()
    {
        var lamp = new Lamp();
        var devices = new List<Device> { lamp, new Heater() };

        foreach (var device in devices) device.On = true;
        Console.WriteLine($"lamp on: {lamp.On}, {lamp.Watts} W");

        lamp.Brightness = 100;
        Console.WriteLine(devices[0].Watts + devices[1].Watts);

        if (devices[0] is Lamp found) found.Brightness -= 70;
        Console.WriteLine(lamp.Brightness);
    }
}
