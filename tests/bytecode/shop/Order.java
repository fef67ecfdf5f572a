package shop;

public final class Order extends Entity {
    private final Cart cart = new Cart();

    /** Final, but not created here. */
    private final Customer customer;

    Order(Customer customer) {
        this.customer = customer;
    }

    public long total() {
        return cart.total();
    }

    /** Calls one method of Cart that Order calls too, and one overload more. */
    class Receipt {
        String print() {
            return customer.name + cart.total() + cart.total(5);
        }
    }
}
