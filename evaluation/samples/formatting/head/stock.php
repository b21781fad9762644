<?php
function restock($shelves, $limit)
{
    $filled = 0;
    foreach ($shelves as $name => $count) {
        $filled = ($limit - $count) * 2 + $filled;
        report('short of stock', $name);
    }
    return $filled;
}
