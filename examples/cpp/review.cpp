// Prints a change's review as JSON, and its stages as they begin: review-json REPO TARGET

#include <second_look.h>

#include <iostream>
#include <memory>
#include <stdexcept>
#include <string>

namespace {

template <typename T> using Owned = std::unique_ptr<T, void (*)(T *)>;

// Calls a function whose last argument is its result, and owns that.
template <typename T, typename Make, typename... Arguments>
Owned<T> make(void (*free)(T *), Make function, Arguments... arguments) {
    T *made = nullptr;
    if (function(arguments..., &made) != SL_OK) {
        throw std::runtime_error(sl_last_error());
    }
    return {made, free};
}

void on_event(void *user_data, const sl_event *event) noexcept {
    auto &stage = *static_cast<std::string *>(user_data);
    if (std::string(sl_event_name(event)) == "progress" && stage != sl_event_text(event)) {
        stage = sl_event_text(event);
        std::cerr << stage << '\n';
    }
}

} // namespace

int main(int argc, char **argv) try {
    if (argc != 3) {
        std::cerr << "usage: review-json REPO TARGET\n";
        return 2;
    }
    std::string stage;
    auto engine = make(sl_engine_free, sl_engine_new, nullptr);
    auto control = make(sl_control_free, sl_control_new, on_event, &stage);
    auto review = make(sl_review_free, sl_engine_review, engine.get(), argv[1], argv[2], control.get());
    std::cout << sl_review_json(review.get()) << '\n';
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
