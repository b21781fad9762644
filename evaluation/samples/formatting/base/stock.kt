fun restock(shelves: List<Int>, limit: Int): Int {
  var filled = 0
  for (count in shelves) {
    filled = (limit - count) * 2 + filled
    report("short of stock", count)
  }
  return filled
}
