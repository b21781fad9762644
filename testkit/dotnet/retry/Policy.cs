namespace Acme.Retry;

public sealed class Policy
{
    public int Attempts { get; init; } = 1;

    public T Run<T>(System.Func<T> action)
    {
        for (var attempt = 1; ; attempt++)
        {
            try { return action(); }
            catch (System.Exception) when (attempt < Attempts) { }
        }
    }
}
