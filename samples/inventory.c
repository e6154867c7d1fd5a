/* A small stock list, written to make a compiler use many kinds of attribute. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct item {
    char name[24];
    double price;
    unsigned short count;
};

struct item item_new(const char *name, double price, unsigned short count) {
    struct item item = {.price = price, .count = count};
    strncpy(item.name, name, sizeof item.name - 1);
    return item;
}

double item_value(struct item item) { return item.price * item.count; }

bool item_is_low(const struct item *item) { return item->count < 3; }

void item_sell_out(struct item *item) { item->count = 0; }

struct item *stock_new(size_t count) {
    struct item *stock = calloc(count, sizeof *stock);
    if (!stock)
        abort();
    return stock;
}

int main(int argc, char **argv) {
    struct item *stock = stock_new(argc);
    for (int i = 0; i < argc; i++) {
        stock[i] = item_new(argv[i], 2.5, i);
        printf("%s: %.2f%s\n", stock[i].name, item_value(stock[i]), item_is_low(&stock[i]) ? " (low)" : "");
    }
    free(stock);
    return 0;
}
