namespace Acme.Retry.Waits;

public static class BackOff
{
    public static int Milliseconds(int attempt) => 100 << attempt;
}
