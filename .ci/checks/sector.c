/* Calls the static library as firmware would. */
#include <stdbool.h>
#include <stdint.h>

bool sector_encode(const uint8_t *data, uint8_t *parity);
int32_t sector_correct(uint8_t *data, uint8_t *parity);

int main(void) {
    uint8_t data[512] = {42}, parity[13];
    if (!sector_encode(data, parity)) return 1;
    data[0] ^= 0x7f;
    parity[12] ^= 1;
    return !(sector_correct(data, parity) == 8 && data[0] == 42);
}
