package shop.billing;

import java.util.List;
import shop.Order;

public class Invoice {
    long amount(List<Order> orders, Tax tax) {
        long net = orders.stream().mapToLong(Order::total).sum();
        return tax == Tax.EXEMPT ? net : net * 6 / 5;
    }
}
