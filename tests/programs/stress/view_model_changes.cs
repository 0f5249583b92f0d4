#nullable enable
using System;
using System.Collections.Generic;
using System.ComponentModel;
using System.Runtime.CompilerServices;

abstract class ViewModel : INotifyPropertyChanged
{
    public event PropertyChangedEventHandler? PropertyChanged;
    protected void Raise(string? name) => PropertyChanged?.Invoke(this, new PropertyChangedEventArgs(name));
    protected bool Set<T>(ref T storage, T value, [CallerMemberName] string? name = null)
    {
        if (EqualityComparer<T>.Default.Equals(storage, value)) return false;
        storage = value;
        Raise(name);
        return true;
    }
}

class TicketForm : ViewModel
{
    private int _adults = 1;
    private string? _coupon;
    public int Adults { get => _adults; set { if (Set(ref _adults, value)) Raise(nameof(Total)); } }
    public string? Coupon { get => _coupon; set { if (Set(ref _coupon, value)) Raise(nameof(Total)); } }
    public decimal Total => Adults * 12.50m * (Coupon is "HALF" ? 0.5m : 1);
}

class Program
{
    static void Main()
    {
        var form = new TicketForm();
        var changed = new List<string>();
        void Render(object? sender, PropertyChangedEventArgs e)
        {
            if (sender is TicketForm f && e.PropertyName == nameof(f.Total)) Console.WriteLine($"total {f.Total}");
        }
        form.PropertyChanged += Render;
        form.PropertyChanged += (_, e) => changed.Add(e.PropertyName!);
        form.Adults++;
        form.Adults = 2;
        form.Coupon = "HALF";
        form.PropertyChanged -= Render;
        form.Coupon = null;
        Console.WriteLine(string.Join(",", changed));
    }
}
