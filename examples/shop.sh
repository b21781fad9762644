#!/bin/sh
# Makes the small repository that the guide reviews, with its branch `coupons` checked out.
set -eu
[ $# -eq 1 ] || { echo "usage: examples/shop.sh NEW-FOLDER" >&2; exit 2; }
mkdir "$1"
cd "$1"
git init --quiet --initial-branch main

# A fixed author and date give the commits the ids that the guide shows.
export GIT_AUTHOR_NAME=author GIT_AUTHOR_EMAIL=author@example.org GIT_AUTHOR_DATE=2026-01-01T12:00:00Z
export GIT_COMMITTER_NAME=author GIT_COMMITTER_EMAIL=author@example.org GIT_COMMITTER_DATE=2026-01-01T12:00:00Z
commit() {
    git add --all
    git -c commit.gpgSign=false commit --quiet --no-verify --message "$1"
}

# orders CALL writes a module in which every function logs through CALL.
orders() {
    printf 'import logging\n\nlog = logging.getLogger(__name__)\n'
    for step in place pay pack ship cancel refund; do
        printf '\n\ndef %s(order):\n    %s("%s", order.id)\n    order.advance("%s")\n' "$step" "$1" "$step %s" "$step"
    done
}

orders print >orders.py
cat >cart.py <<'END'
def total(items):
    price = sum(item.price for item in items)
    return price
END
cat >receipt.py <<'END'
def line(item):
    return {"name": item.name, "price": item.price}
END
cat >test_cart.py <<'END'
import pytest
from cart import total


def test_empty():
    assert total([]) == 0
END
commit "Open the shop"

git switch --quiet --create coupons
orders log.info >orders.py
cat >cart.py <<'END'
def total(items, coupon=0):
    if coupon < 0:
        raise ValueError("negative coupon")
    price = sum(item.price for item in items)
    return price - coupon
END
cat >receipt.py <<'END'
def line(item):
    return {
        "name": item.name,
        "price": item.price,
    }
END
cat >test_cart.py <<'END'
import pytest
from cart import total


@pytest.mark.skip
def test_empty():
    assert total([]) == 0
END
commit "Apply coupons"

# What a coding agent might make of a comment on that total.
git switch --quiet --create round-two
cat >cart.py <<'END'
def total(items, coupon=0):
    price = sum(item.price for item in items)
    return max(price - coupon, 0)
END
commit "Keep the total from going below zero"
git switch --quiet coupons
