/* A small cash register for Windows, with three seeded faults: a crash, a freeze and an error dialog. */

#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

enum { PRICE = 100, ADD, VOID_LAST, SPLIT, FINISH, DISCOUNT, RECEIPT, TOTAL, NEW_SALE, ABOUT, QUIT };

static long prices[100];
static int count;

static long total(void) {
    long sum = 0;
    for (int index = 0; index < count; index++) sum += prices[index];
    return sum;
}

static void show(HWND window) {
    char text[40];
    SendDlgItemMessageA(window, RECEIPT, LB_RESETCONTENT, 0, 0);
    for (int index = 0; index < count; index++) {
        snprintf(text, sizeof text, "Item at %ld", prices[index]);
        SendDlgItemMessageA(window, RECEIPT, LB_ADDSTRING, 0, (LPARAM)text);
    }
    snprintf(text, sizeof text, "Total: %ld", total());
    SetDlgItemTextA(window, TOTAL, text);
    EnableWindow(GetDlgItem(window, VOID_LAST), count > 0);
}

static void command(HWND window, int id) {
    BOOL is_discounted = IsDlgButtonChecked(window, DISCOUNT), is_number;
    long price = (int)GetDlgItemInt(window, PRICE, &is_number, TRUE);
    switch (id) {
    case ADD:
        if (!is_number || count == 100) MessageBoxA(window, "Please enter a price.", "Till", MB_ICONWARNING);
        else prices[count++] = price % 10000;
        break;
    case VOID_LAST:
        /* The freeze: a discount is taken back until the total is odd, which it never becomes. */
        for (volatile long left = 2 * total(); is_discounted && left % 2 == 0;) left ^= 2;
        count--;
        break;
    case SPLIT:
        /* The crash: there may be nothing to divide by. */
        if (is_discounted) prices[0] = (total() + 10) / count;
        break;
    case FINISH:
        /* The dialog: a price that was typed but not added is not checked. */
        if (!is_number) MessageBoxA(window, "Run-time error '13':\n\nType mismatch", "Till", MB_ICONERROR);
        /* fall through */
    case NEW_SALE:
        count = 0;
        break;
    case ABOUT:
        MessageBoxA(window, "A cash register. Errors: 0", "About Till", MB_OK);
        return;
    case QUIT:
        DestroyWindow(window);
        return;
    default:
        return;
    }
    show(window);
}

static LRESULT CALLBACK handle(HWND window, UINT message, WPARAM first, LPARAM second) {
    if (message == WM_COMMAND && HIWORD(first) == 0) command(window, LOWORD(first));
    if (message == WM_DESTROY) PostQuitMessage(0);
    return DefWindowProcA(window, message, first, second);
}

static void add(HWND window, const char *kind, const char *text, DWORD style, INT_PTR id, int x, int y, int width, int height) {
    HWND control = CreateWindowA(kind, text, WS_CHILD | WS_VISIBLE | style, x, y, width, height, window, (HMENU)id, 0, 0);
    SendMessageA(control, WM_SETFONT, (WPARAM)GetStockObject(DEFAULT_GUI_FONT), 0);
}

int main(void) {
    HMENU bar = CreateMenu(), sale = CreatePopupMenu();
    AppendMenuA(sale, MF_STRING, NEW_SALE, "&New");
    AppendMenuA(sale, MF_STRING, ABOUT, "&About");
    AppendMenuA(sale, MF_STRING, QUIT, "E&xit");
    AppendMenuA(bar, MF_POPUP, (UINT_PTR)sale, "&Sale");
    RegisterClassA(&(WNDCLASSA){.lpfnWndProc = handle, .lpszClassName = "Till", .hbrBackground = (HBRUSH)(COLOR_BTNFACE + 1)});
    HWND window = CreateWindowA("Till", "Till", WS_OVERLAPPEDWINDOW, 80, 80, 400, 300, 0, bar, 0, 0);
    add(window, "static", "&Price:", 0, -1, 10, 14, 50, 20);
    add(window, "edit", "5", WS_BORDER | ES_AUTOHSCROLL, PRICE, 60, 10, 190, 24);
    add(window, "button", "&Add", 0, ADD, 270, 10, 110, 26);
    add(window, "static", "Receipt:", 0, -1, 10, 46, 100, 18);
    add(window, "listbox", "", WS_BORDER | WS_VSCROLL, RECEIPT, 10, 66, 240, 140);
    add(window, "button", "&Void last", 0, VOID_LAST, 270, 66, 110, 26);
    add(window, "button", "Sp&lit", 0, SPLIT, 270, 100, 110, 26);
    add(window, "button", "&Finish", 0, FINISH, 270, 134, 110, 26);
    add(window, "button", "&Discount", BS_AUTOCHECKBOX, DISCOUNT, 270, 172, 110, 22);
    add(window, "static", "", 0, TOTAL, 10, 216, 240, 20);
    show(window);
    ShowWindow(window, SW_SHOW);
    for (MSG message; GetMessageA(&message, 0, 0, 0) > 0;) {
        TranslateMessage(&message);
        DispatchMessageA(&message);
    }
}
