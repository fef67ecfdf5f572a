package shop;

public final class Customer extends Entity {
    String name;

    /** Closes a cycle with Order. */
    Order lastOrder;

    /** What a nested class implements is an association of its top-level class. */
    Discount loyalty() {
        return new Discount() {
            @Override
            public long apply(long price) {
                return price - lastOrder.total() / 10;
            }
        };
    }
}
