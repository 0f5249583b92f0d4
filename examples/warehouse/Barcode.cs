namespace Warehouse;

public static class Barcode
{
    private const int Digits = 13;

    /// <summary>Whether a scan is an EAN-13 code with the right check digit.</summary>
    public static bool IsValid(string code)
    {
        if (code.Length != Digits)
        {
            return false;
        }

        int sum = 0;
        int weight = 1;
        foreach (char digit in code)
        {
            if (digit < '0' || digit > '9')
            {
                return false;
            }

            sum += (digit - '0') * weight;
            weight = weight == 1 ? 3 : 1;
        }

        return sum % 10 == 0;
    }
}
