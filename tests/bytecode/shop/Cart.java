package shop;

import java.util.Arrays;
import java.util.List;

public class Cart {
    /** An array is an association, even if it is final and filled here. */
    private final Item[] items = new Item[8];

    /** Type arguments are erased, so this is no dependency on Discount. */
    List<Discount> discounts;

    long total() {
        return total(0);
    }

    long total(long shipping) {
        return shipping + Arrays.stream(items).mapToLong(item -> item.price()).sum();
    }
}
