using Xunit;

namespace Warehouse.Tests;

public class WarehouseTests
{
    [Theory]
    [InlineData(23, 0)]
    [InlineData(24, 5)]
    [InlineData(100, 15)]
    public void DiscountGrowsWithTheOrder(int quantity, int percent)
    {
        Assert.Equal(percent, Pricing.Discount(quantity));
    }

    [Fact]
    public void PickingStopsAtAnEmptyShelf()
    {
        var gloves = new StockItem("Work gloves", 1175, 30);

        Assert.Equal(30, gloves.Pick(36));
        Assert.Equal(0, gloves.OnHand);
    }

    [Fact]
    public void AWrongCheckDigitIsRefused()
    {
        Assert.True(Barcode.IsValid("4006381333931"));
        Assert.False(Barcode.IsValid("4006381333932"));
    }
}
