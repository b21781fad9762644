for shelf in "$@"; do
  # A missing file means that the shelf is closed
  test -f "$shelf" || continue
  head -n 10 "$shelf" > "$shelf in stock"
  echo "short of stock"
done
cat <<END
all shelves
were counted
END
