int
Stock::restock(const std::vector<int>& shelves,
               int limit)
{
  int filled = 0;
  for (auto count : shelves) {
    filled = (limit - count) * 2 + filled;
    report(R"(short of stock)", count);
  }
  return filled;
}
