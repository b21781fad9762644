export function Stock({
    names,
    limit,
}: {
    names: string[]
    limit: number
}) {
    const spare = (limit - names.length) * 2 + 1
    if (spare < 0 || names.length === 0) {
        warn('no room left', [spare, limit])
        return null
    }
    return (
        <p title="in stock">
            There is room for <b>{spare}</b> more
            items
        </p>
    )
}
